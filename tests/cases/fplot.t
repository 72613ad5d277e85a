fplot. Text that goes to a pipe is drawn without colour.

=== a value on an edge belongs to the bin above it
$ printf 'x\n0.1\n0.3\n0.3\n0.29\n0.4\n' | csvsrc | fplot hist x --bins 4 --width 27
x           count
[0.1, 0.2)      1 ████▌
[0.2, 0.3)      1 ████▌
[0.3, 0.4)      2 █████████
[0.4, 0.5)      1 ████▌
$ printf 'x\n1\n3\n3\nNA\n' | csvsrc | fplot hist x --width 20
x  count
1      1 █████▌
2      0
3      2 ███████████
$ printf 'x\n-7.5\n' | csvsrc | fplot hist x --width 30
x             count
[-7.5, -7.4)      1 ██████████

=== dates are binned by the calendar
$ printf 'day\n31.01.2024\n01.02.2024\n29.02.2024\n01.04.2024\n' | csvsrc | fplot hist day --bins 4 --width 25
day      count
2024-01      1 █████
2024-02      2 ██████████
2024-03      0
2024-04      1 █████
$ printf 'at\n2024-01-01T10:59:59Z\n2024-01-01T13:00:00+02:00\n' | csvsrc | fplot hist at --bins 2 --width 40
at                    count
[10:59:59, 11:00:00)      1 ████████████
[11:00:00, 11:00:01)      1 ████████████

=== bars count, or sum exactly
--- in.csv
shop,kind,sum
a,x,0.10
東京,y,-0.15
a,y,0.20
,x,
$ csvsrc in.csv | fplot bar shop --width 24
shop    count
a           2 ██████████
東京        1 █████
(none)      1 █████
$ csvsrc in.csv | fplot bar shop sum --width 27
shop    sum
a      0.30      █████████▍
東京  -0.15 █████
$ csvsrc in.csv | fplot bar shop sum --by kind --width 29 --title Sums
Sums
█ x  ░ y
shop
a      0.10        █████
       0.20        ░░░░░░░░░
東京  -0.15 ░░░░░░░

=== a narrow chart cuts labels, and never numbers
$ printf 'k,v\nabcdefghijklmnop,123456789012\nb,1\n' | csvsrc | fplot bar k v --width 26
k                    v
abcdefg…  123456789012 ████
b                    1 ▏

=== a line goes in order of x, and keeps a single spike among many points
$ printf 'x,y\n2,0\n0,0\n1,2\n' | csvsrc | fplot line x y --width 20 --height 8
y
2 ┤       ⡠⠊⠢⡀
  │     ⢀⠜   ⠑⢄
1 ┤   ⢀⠔⠁      ⠱⡀
  │  ⡔⠁         ⠈⠢⡀
0 ┤⡠⠊             ⠑⢄
  └┬───────┬───────┬
   0       1       2
           x
$ seq 200000 | csvsrc --names n | fmap 'y = if(n == 123457, 10, 0)' | fplot line y --width 30 --height 8
y
10 ┤               ⢸
   │               ⢸
 5 ┤               ⢸
   │               ⢸
 0 ┤⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣸⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀
   └────────────┬────────────┬
             100000     200000
              record

=== series have marks of their own, and dates an axis
--- in.csv
day,a,b
2024-01-01,0,4
2024-01-03,2,
2024-01-05,4,0
$ csvsrc in.csv | fplot scatter day a b --width 50 --height 9
• a  + b
4 ┤        +                              •
  │
2 ┤                       •
  │
0 ┤        •                              +
  └┬──────────────┬───────────────┬──────────────┬
2023-12-31   2024-01-02      2024-01-04 2024-01-06
                         day

=== every record of a large input counts, whatever the threads
$ seq 0 299999 | csvsrc --names n | fplot hist n --bins 3 --width 40
n                  count
[     0, 100000)  100000 ███████████████
[100000, 200000)  100000 ███████████████
[200000, 300000)  100000 ███████████████
$ for n in 1 3; do seq 300000 | csvsrc --names x | fmap 'y = x * x % 9973' | fplot scatter x y --threads $n -o $n.svg; done; cmp 1.svg 3.svg

=== extreme and equal values have an axis
$ for values in '0 0' '5e-324 1e-323' '-1e300 1e300' '9007199254740993 9007199254740994' '0000-01-01 9999-12-31' '1.5 1.5'; do for kind in 'hist v' 'line v' 'scatter v v'; do for to in text svg; do printf '{"v":"%s"}\n' $values | jsonsrc | fplot $kind -t $to; done; done; done | grep -c -i -w -e nan -e inf
0
? 1

=== SVG is well formed, and users' text stays text
$ printf '{"<k>":"</text><script>&\\"\\u001b\\uffff","v":1}\n' | jsonsrc | fplot bar '<k>' v --title $'<b>\xff' > out.svg
$ python3 -c 'import xml.dom.minidom as x; d = x.parse("out.svg"); print(*sorted({e.tagName for e in d.getElementsByTagName("*")})); print(*(e.firstChild.data for e in d.getElementsByTagName("text")))'
path rect svg text title
<b>\xff 1 </text><script>&"\x1b� 0 1 v
$ printf 'k\n\033[2J\n' | csvsrc | fplot bar k --width 24
k        count
\x1b[2J      1 █████████

=== an SVG histogram has its bins
$ printf 'x\n1\n12\n19\n' | csvsrc | fplot hist x --bins 2 -t svg | grep -o '<title>[^<][^<]*'
<title>[0, 10): 1
<title>[10, 20): 2

=== a terminal sets the width, and has colour
$ printf 'k,v\na,1\n' > in.csv; NO_COLOR= TERM=xterm script -qec 'stty cols 20; csvsrc in.csv | fplot bar k v' /dev/null | tr -d '\r' | sed 's/\x1b/E/g'
k  v
a  1 E[34m███████████████E[0m

=== no values
$ echo x | csvsrc | fplot hist x
no values

=== a bad value names its place, and leaves the old chart
--- in.csv
x
1
2024-01-01
many
$ echo old > out.svg; csvsrc in.csv | fplot hist x -o out.svg
! fplot: in.csv:3: x is "2024-01-01", which is not a number; mend it
? 1
$ cat out.svg
old
$ csvsrc in.csv | fplot hist x --skip-limit 2 --width 20
x  count
1      1 ███████████
! 2
$ printf 'x\n1e301\n' | csvsrc | fplot line x
! beyond 1e300
? 1

=== limits
$ seq 1001 | csvsrc --names n | fplot bar n
! n has over 1000 values
? 1
$ seq 9 | csvsrc --names n | fplot line n --by n
! n has over 8 values
? 1

=== wrong usage
$ printf 'price\n1\n' > in.csv; for words in '' 'pie price' hist 'hist prise' 'hist price price' 'scatter price' 'line price --bins 3' 'hist price -o a.png' 'hist price -t svg --width 80'; do csvsrc in.csv | fplot $words 2>&1; echo $?; done
fplot: give hist, bar, line or scatter; --help shows how
2
fplot: a chart is hist, bar, line or scatter, not "pie"
2
fplot: give a field to draw; --help shows how
2
fplot: no field is named "prise"; did you mean "price"?
2
fplot: hist takes one field, and no --by
2
fplot: scatter takes two fields, X and Y
2
fplot: --bins is only for hist
2
fplot: a chart is SVG or text, not ".png"; end the name in .svg or .txt
2
fplot: the sizes of SVG are in pixels, from 200 up
2
$ echo '{"a":1}' | jsonsrc | fplot hist b
! no field is named "b"
? 2

=== memory does not grow with the points
unsanitized: it measures memory
$ seq 3000000 | csvsrc --names n | /usr/bin/time -f %M -o peak fplot scatter n n --threads 2 -o out.svg; echo $(($(cat peak) < 50000))
1
