The functions that go through text several bytes at a time, at every alignment.

=== a part is found at each position, and never across the end of a cell
$ seq 0 40 | csvsrc --names n | fmap 's = concat(lpad("", n, "a"), "abc")' | ffilter 'index_of(s, "abc") == n and not contains(s, "abcd")' | fgroup | fsink
count
41
$ printf 'a,b\nxy,z\n' | csvsrc | fmap 'c = contains(a, "y,z")' 'd = replace(a, "y,", "-")' | fcut c d | fsink
c,d
false,xy

=== brackets, quotes and backslashes in strings do not end a nested value
$ seq 0 40 | csvsrc --names n | fmap 's = concat(lpad("", n, "x"), "]}\\\"[\\")' 'o = {a: [s, {b: s}], z: n}' | ffilter 'o.z == n and o.a[1].b == s and len(o.a) == 2' | fgroup | fsink
count
41

=== splitting and joining keep escapes, and a replacement may grow
$ echo '{"s":"a\"b;;c\\d"}' | jsonsrc | fmap 'l = split(s, ";")' 'j = join(l, "<->")' 'r = replace(s, ";", "...")' | fcut l j r | fsink
{"l":["a\"b","","c\\d"],"j":"a\"b<-><->c\\d","r":"a\"b......c\\d"}

=== characters of one to four bytes are counted, cut and change case
$ printf 's\nßéжω東あ😀ａzɐ\n' | csvsrc | fmap 'u = upper(s)' 'n = len(s)' 'p = substr(s, 8, 1)' | fcut u n p | fsink
u,n,p
SSÉЖΩ東あ😀ＡZⱯ,10,z

=== long numbers are read exactly, and add up across scales
$ printf 'x\n1234567.1234567891\n-0.1234567890123456\n12345678901234567\n123456789\n1.5\n' | csvsrc | fmap 'y = x * 1' 's = cumsum(x)' | fcut y s | fsink
y,s
1234567.1234567891,1234567.1234567891
-0.1234567890123456,1234567.0000000000876544
12345678901234567,12345678902469134.0000000000876544
123456789,12345679025925923.0000000000876544
1.5,12345679025925924.5000000000876544
