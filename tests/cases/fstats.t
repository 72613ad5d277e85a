=== a record for each field
--- in.csv
n,day,word,none
10,13/01/2024,pear,
-2.50,02/03/2023,apple,
NA,,pear,
10.0,01/02/2024,,
4.5,01/02/2024,fig,
$ csvsrc in.csv | fstats | fsink
field,type,count,nulls,distinct,min,max,mean
n,number,4,1,3,-2.50,10,5.5
day,date,4,1,3,02/03/2023,01/02/2024,
word,text,4,1,3,apple,pear,
none,null,0,5,0,,,

=== a field that a JSON record lacks is null in it
$ printf '%s\n' '{"a":1,"b":true}' '{"a":"x"}' '{"c":[1],"b":false}' | jsonsrc | fstats | fcut field type count nulls mean | fsink -t csv
field,type,count,nulls,mean
a,mixed,2,1,
b,boolean,2,1,
c,list,1,2,

=== a cell that can be read two ways gives a note, and no guess
$ printf 'd\n03/04/2024\n' | csvsrc | fstats | fcut count min max | fsink
count,min,max
1,,
! --date-order

=== distinct values are counted exactly, however little memory there is
$ awk 'BEGIN { print "a,b"; for (i = 0; i < 100000; ++i) print i "," i % 70001 }' | csvsrc | fstats --memory 1M --threads 3 | fcut field distinct max | fsink
field,distinct,max
a,100000,99999
b,70001,70000

=== no records
$ echo a | csvsrc | fstats | fsink
field,type,count,nulls,distinct,min,max,mean
a,null,0,0,0,,,
