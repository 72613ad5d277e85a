Text is UTF-8 unless --encoding says otherwise. Nothing is guessed.

=== each source takes --encoding
$ printf 'w;p\r\nœuf;2 €\r\n' | iconv -t cp1252 | csvsrc --encoding cp1252 | fsink
w,p
œuf,2 €
$ printf 'w\tn\r\n東京\t1\r\n' | iconv -t utf-16 | csvsrc --encoding utf-16 | fsink
w,n
東京,1
$ echo '[{"w":"Łódź"}]' | iconv -t cp1250 | jsonsrc --encoding cp1250 | fsink
{"w":"Łódź"}
$ echo 'Пермь' | iconv -t koi8-r | gzip | linesrc --encoding koi8-r | fsink
Пермь

=== a byte order mark is no part of the first name
$ printf '\xef\xbb\xbfw\nå\n' | iconv -t utf-16le | csvsrc --encoding utf-16le | fcut w | fsink
w
å
$ printf '\xef\xbb\xbf{"w":"å"}' | jsonsrc | fsink
{"w":"å"}

=== other bytes are an error that names the option
$ printf 'w,n\nå,1\n' | iconv -t utf-16 | csvsrc | fsink out.csv
! --encoding
? 1
$ printf 'w,n\na,1\n' | iconv -t utf-16le | csvsrc | fsink out.csv
! --encoding
? 1
$ printf '{"w":"\xe5"}\n' | jsonsrc | fsink out.csv
! stdin:1:
! --encoding
? 1
$ { echo w,n; yes a,1 | head -n 300000; printf '\xe5,2\n'; } | csvsrc | fsink out.csv
! stdin:300002:
! --encoding
? 1

=== characters of several bytes survive the borders of blocks
$ { echo w; yes 東京都 | head -n 200000; } | iconv -t shift_jis | csvsrc --encoding shift_jis | fgroup -k w | fsink
w,count
東京都,200000

=== accents are the same composed or not, and stay as they came
$ printf 'Gro\xcc\x88ße,n\nA\xcc\x8are,1\nÅre,2\n' > a.csv
$ csvsrc a.csv | ffilter 'Größe == "Åre"' | fgroup -k Größe 's = sum(n)' | fcut s | fsink
s
3
$ csvsrc a.csv | fsink | cmp - a.csv
