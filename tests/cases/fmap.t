fmap: assignments and the streaming windows. The functions are in expressions.t.

=== fields are set from left to right, in place or last
$ printf 'a,b\n1,2\n' | csvsrc | fmap 'c = a + b' 'a = c * 10' 'unit price=a' '`x=y` = 0' | fsink
a,b,c,unit price,x=y
30,2,3,30,0

=== each JSON record keeps its own order
$ printf '{"a":1,"b":2}\n{"b":3}\n' | jsonsrc | fmap 'a = b' | fsink
{"a":2,"b":2}
{"b":3,"a":3}

=== a copy keeps its spelling, and a result its type across the pipe
$ printf 'z\n007\n' | csvsrc | fmap 'c = z' 'n = z + 0' 't = text(n)' 'b = n > 1' 'l = [n]' | fmap 'e = l[0]' | fsink -t jsonl
{"z":"007","c":"007","n":7,"t":"7","b":true,"l":[7],"e":7}

=== a field in another case is changed only if the expression reads it by that name
$ printf 'Name\nx\n' | csvsrc | fmap 'name = upper(name)' 'NAME = len(Name)' | fsink
Name,NAME
X,1

=== the same holds for JSON
$ echo '{"Name":"x"}' | jsonsrc | fmap 'name = upper(name)' | fsink
{"Name":"X"}

=== a field that no JSON record has fails before anything is committed
$ printf '{"a":1}\n{"size":2}\n' > in.jsonl; jsonsrc in.jsonl | fmap 'x = szie' | fsink out.jsonl; echo $?; ls
1
in.jsonl
! did you mean "size"

=== wrong usage
$ fmap > out
! NAME = EXPRESSION
? 2
$ fmap 'a == 1' > out
! sets no field
? 2
$ fmap -k a 'b = 1' > out
! -k partitions windows
? 2
$ fmap 'b = lag(a, 0)' > out
! 1 or more
? 2
$ fmap 'b = rolling_mean(a, a)' > out
! the same for all records
? 2

=== windows
--- w.csv
k,x
a,1.50
b,10
a,
b,20
a,4
$ csvsrc w.csv | fmap 'r = row_number()' 'l = lag(x)' 'l2 = lag(x, 2)' 'c = cumsum(x)' 'm = rolling_mean(x, 2)' 'f = fill_down(x)' | fsink
k,x,r,l,l2,c,m,f
a,1.50,1,,,1.50,1.5,1.50
b,10,2,1.50,,11.50,5.75,10
a,,3,10,1.50,11.50,10,10
b,20,4,,10,31.50,20,20
a,4,5,20,,35.50,12,4
$ csvsrc w.csv | fmap -k k 'r = row_number()' 'd = x - lag(fill_down(x))' 'c = cumsum(x * 2)' | fsink
k,x,r,d,c
a,1.50,1,,3.00
b,10,1,,20
a,,2,,3.00
b,20,2,10,60
a,4,3,2.50,11.00

=== windows go on from block to block
$ seq 200000 | awk 'BEGIN { print "k,n" } { print $1 % 3 "," $1 }' > in.csv
$ csvsrc in.csv | fmap --threads 4 -k k 'r = row_number()' 'l = lag(n, 50000)' 'c = cumsum(n)' 'm = rolling_mean(n, 1001)' | fsink | tail -n 1
2,200000,66667,50000,6666766667,198500

=== a bad cell in a window is a bad record
$ printf 'x\n1\nten\n2\n' | csvsrc | fmap --skip-limit 1 'c = cumsum(x)' | fsink
x,c
1,1
2,3
! stdin:3: x is "ten"

=== a rejected record is saved as it came in
$ printf 'a,b\n3,x\n' | csvsrc | fmap --rejects bad.jsonl 'a = a * 100' 'b = b + 1' > out; jq -c .record bad.jsonl
{"a":3,"b":"x"}
! skipped 1 bad record
