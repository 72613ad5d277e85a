=== the first record of each key stays, in the input's order
--- in.csv
k,v
b,1
a,1
b,2
a,1
,3
,4
$ csvsrc in.csv | funiq | fsink --no-header | paste -s -d ' '
b,1 a,1 b,2 ,3 ,4
$ csvsrc in.csv | funiq -k k | fsink --no-header | paste -s -d ' '
b,1 a,1 ,3

=== keys are text, but for spaces, normal form and a fraction of zeros
$ printf 'k\n7\n007\n7.0\n 7\n1.10\n1.1\n\303\251\ne\314\201\n' | csvsrc | funiq | fsink --no-header | paste -s -d ' '
7 007 1.10 1.1 é

=== the parts of a key do not run together
$ printf 'a,b\nx,yz\nxy,z\n' | csvsrc | funiq -k a,b | fsink --no-header
x,yz
xy,z

=== in JSON, the order of fields and null ones do not count
$ printf '%s\n' '{"a":1,"b":2}' '{"b":2,"a":1,"c":null}' '{"a":2,"b":1}' '{"c":1}' '{"a":1}' | jsonsrc | funiq | fsink
{"a":1,"b":2}
{"a":2,"b":1}
{"c":1}
{"a":1}

=== spilling changes nothing
$ awk 'BEGIN { print "k,i"; for (i = 0; i < 120000; ++i) print "k" i * i % 150001 % 90001 "," i }' > in.csv; awk -F , '!seen[$1]++' in.csv > right
$ csvsrc in.csv | funiq -k k --memory 1M --threads 3 | fsink | cmp - right

=== no records, and an unknown key
$ echo a,b | csvsrc | funiq | fsink
a,b
$ echo '{"a":1}' | jsonsrc | funiq -k z > out
! no field is named "z"
? 2
