The LIMITS of sluice(7). Input past one is refused with bounded memory and time, even if it never ends.
The programs in this folder are on PATH.

=== a record that never ends
$ capped 1500 '{ echo a; seq 400000; printf \"; cat /dev/zero; } | csvsrc | fsink out.csv'
! csvsrc: stdin:400002: the record that starts here is over 256 MiB, which is the limit; is a quote
? 1
$ capped 1500 '{ printf \"; cat /dev/zero; } | csvsrc | fsink out.csv'
! csvsrc: stdin:1: the first record does not end within 256 MiB
? 1
$ capped 1500 '{ printf "[{\"a\":[\n"; yes 123456789,; } | jsonsrc | fsink out.csv'
! jsonsrc: stdin:1: the record that starts here is over 256 MiB
? 1
$ capped 1500 'linesrc < /dev/zero | fsink out.csv'
! linesrc: stdin:1: the record that starts here is over 256 MiB
? 1
$ capped 1500 '{ printf "<r><i>"; yes $(printf %0999d 0); } | xmlsrc --record i | fsink out.csv'
! over 256 MiB, which is the limit
? 1
$ capped 1500 '{ printf "<r><i>"; seq inf | paste -d "" <(yes "<a") - <(yes "/>"); } | xmlsrc --record i | fsink out.csv'
! xmlsrc: stdin:1: the record that starts here is over 256 MiB
? 1
$ ls

=== a record just within the limit goes through
$ capped 2500 '{ echo a; head -c 255M /dev/zero | tr \\0 x; echo; } | csvsrc | fmap "n = len(a)" | fcut n | fsink'
n
267386880

=== an expression cannot make a value that is over the limit
--- grow
# Computes $1 for a field a of 1 MB, with 5000 copies of $2 in place of the @. In those, & counts.
expression=${1/@/$(seq 5000 | sed "s/.*/$2/" | paste -sd ,)}
{ echo a; printf '%01000000d\n' 0; } | csvsrc | capped 1500 "fmap 'b = $expression' > out" 2>&1 | grep -c 'over 256 MiB, the limit'
$ bash grow 'concat(@)' a; bash grow '[@]' a; bash grow '{@}' 'k&: a'; bash grow 'format("@", a)' '{0}'; bash grow 'join([@], a)' 1
1
1
1
1
1

=== a million fields, and no more
$ capped 1500 'seq -s , 1000001 | csvsrc | fsink'
! csvsrc: stdin:1: the header has over 1000000 fields, which is the limit
? 1
$ capped 1500 '{ echo a,b; seq 400000 | sed s/$/,1/; seq -s , 1000001; } | csvsrc --ragged | fsink out.csv'
! csvsrc: stdin:400002: the row has over 1000000 cells, which is the limit
? 1
$ capped 1500 '{ echo {; seq -s , -f \"%.0f\":1 1000001; echo }; } | jsonsrc | fsink'
! jsonsrc: stdin:1:
! over 1000000 fields, which is the limit
? 1
$ capped 1500 'seq -f {\"%.0f\":1} 1000001 | jsonsrc | fsink out.csv'
! fsink: the records have over 1000000 fields between them
? 1
$ capped 1500 '{ echo k,name,value; seq -f 1,k%.0f,1 1000001; } | csvsrc | fpivot -k k | fsink out.csv'
! 1000000
? 1
$ capped 1500 '{ echo {; seq -s , -f \"%.0f\":1 1000000; echo }; } | jsonsrc | fcut 1000000 | fsink'
{"1000000":1}

=== a row of nothing but commas takes no more memory than its bytes do
$ capped 800 '{ echo a,b; seq 400000 | sed s/$/,1/; head -c 60M /dev/zero | tr \\0 ,; echo x; } | csvsrc | fsink out.csv'
! csvsrc: stdin:400002: the row has over 1000000 cells, which is the limit
? 1

=== data nests 1000 deep, and no deeper
--- nest
# Prints $2 and then $4, each $1 times, around $3.
yes "$2" | head -n "$1" | tr -d '\n'; printf %s "$3"; yes "$4" | head -n "$1" | tr -d '\n'; echo
$ sh nest 1000 '{"a":' 1 '}' > in.json; capped 200 'jsonsrc in.json | fsort a | fsink | cmp - in.json'
$ sh nest 998 '{"a":' '"x"' '}' > in.json; capped 200 'jsonsrc in.json | fsink -t xml --record r | xmlsrc | fsink | wc -c'
5992
$ for depth in 1001 1000000; do sh nest $depth '{"a":' 1 '}' | capped 200 'jsonsrc | fsink' 2>&1 | grep -c 'nested over 1000 deep'; done
1
1
$ sh nest 1000000 '<a>' 1 '</a>' | capped 200 'xmlsrc | fsink'
! nested over 1000 deep
? 1
$ sh nest 1000000 [ 1 ] | capped 200 'linesrc | fmap "x = try(parse_json(line), \"refused\")" | fcut x | fsink --no-header -t csv'
refused

=== expressions nest 1000 deep, and no deeper
--- try
# Puts $2 before and $3 after the field a, each $1 times.
e=$(yes -- "$2" | head -n "$1" | tr -d '\n')a$(yes -- "$3" | head -n "$1" | tr -d '\n')
printf 'a\n1\n' | csvsrc | fmap "a = $e" 2> errors | fsink --no-header || grep -c 'nested over 1000 deep' errors | sed s/^1$/refused/
--- all
try() { sh try $depth "$@"; }
depth=$1
try '(' ')'; try - ''; try 'a+' ''; try 'abs(' ')'; try 'if(a,' ')'; try 'not ' ''; try '[' '][0]'
$ capped 200 'sh all 498' | paste -sd ' '; capped 200 'sh try 998 "abs(" ")"'
1 1 499 1 1 true 1
1
$ for depth in 1001 20000; do capped 200 "sh all $depth"; done | uniq -c
     14 refused
