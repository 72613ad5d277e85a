The table on a terminal. script(1) provides the terminal, and ends its lines with CRLF.

=== numbers and wide characters are aligned, and control characters escaped
$ printf 'n,city,note\n5,東京,"a\nb"\n120,Köln,\033[2J\n' > in.csv; NO_COLOR=1 script -qec 'csvsrc in.csv' /dev/null | tr -d '\r'
  n  city  note
───  ────  ───────
  5  東京  a\nb
120  Köln  \x1b[2J

=== a narrow terminal cuts text, never a number, and names what it leaves out
--- in.csv
text,n,more,last
一二三四五六七八九十一二三四五六七八九十,1234567890123456,abcdefghijklmnop,z
$ NO_COLOR=1 script -qec 'stty cols 34; csvsrc in.csv | fhead' /dev/null | tr -d '\r'
text                             n
────────────────  ────────────────
一二三四五六七…   1234567890123456
1 record; no room for 2 more fields: more, last

=== a long result shows its ends and the count
$ { echo n; seq 200000; } > in.csv; NO_COLOR=1 script -qec 'stty rows 17; csvsrc in.csv | fsink' /dev/null | tr -d '\r' | paste -s | tr -s ' \t' ' '
 n ────── 1 2 3 4 5 ⋮ 199996 199997 199998 199999 200000 200000 records

=== the header is bold unless NO_COLOR is set
$ printf 'a\nx\n' > in.csv; NO_COLOR= TERM=xterm script -qec 'csvsrc in.csv' /dev/null | tr -d '\r' | sed 's/\x1b/E/g'
E[1maE[0m
E[2m─E[0m
x

=== a named format is written as it is, unless it is binary
$ printf 'a\nx\n' > in.csv; script -qec 'csvsrc in.csv | fsink -t jsonl' /dev/null | tr -d '\r'
{"a":"x"}
$ script -qec 'csvsrc in.csv | fsink -t rec' /dev/null > screen; echo $?; grep -c 'binary data' screen
2
1

=== a filter does not wait for records from the keyboard
$ script -qec 'fhead' /dev/null > screen; echo $?; grep -c 'csvsrc FILE | fhead' screen
2
1
