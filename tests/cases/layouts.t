Tables as spreadsheets, banks and data frames save them.

=== delimiters, line ends and padding change nothing
$ printf 'item,cost\nnut,0.75\nbolt,2.5\n' > plain
$ printf '\xef\xbb\xbf"item";"cost"\r\n"nut";"0,75"\r\n"bolt";"2,5"' > excel
$ printf 'item\tcost\rnut\t0.75\rbolt\t2.5\r' > mac
$ printf 'item|cost|\nnut|0.75|\n\n||\nbolt|2.5|\n' > bars
$ printf '"item", "cost"\n"nut", 0.75\n"bolt", 2.5\n' > spaced
$ printf 'cost, item\n0.75, nut\n2.5,"bolt"\n' | csvsrc | fcut item cost | fsink -t csv > spaced-but-for-quotes
$ printf 'sep=:\nitem:cost\nnut:0.75\nbolt:2.5\n' > named
$ for f in *; do csvsrc $f | fsink -t jsonl | paste -s; done | uniq -c
      7 {"item":"nut","cost":0.75}	{"item":"bolt","cost":2.5}

=== only an ASCII character can be named as the delimiter
$ printf 'sep=\xe2\n5\xe2\x82\xac\n' | csvsrc --no-header | fsink out.csv
! is not UTF-8
? 1

=== a statement with more lines about the account than records
--- giro.csv
Konto:;Giro 17;

Von:;01.03.2025;
Bis:;31.03.2025;
Stand:;2.310,40 EUR;

Tag;Zweck;Betrag;Saldo;
03.03.2025;Strom;-89,60;1.110,40;
28.03.2025;Honorar;1.200,00;2.310,40;
$ csvsrc giro.csv | fmap 'Tag = date(Tag)' | fsink -t jsonl
{"Tag":"2025-03-03","Zweck":"Strom","Betrag":-89.60,"Saldo":1110.40}
{"Tag":"2025-03-28","Zweck":"Honorar","Betrag":1200.00,"Saldo":2310.40}
! passed over 4 title lines

=== titles that a spreadsheet has padded, and a closing balance
--- card.csv
Card,4417,
Period,March,
,,
Day,Shop,Amount
2025-03-02,Baker,4.20
2025-03-09,Florist,18.00
Closing balance,,22.20
$ csvsrc card.csv | fsink out.csv
! passed over 2 title lines
! the last row looks like totals; --skip-last 1
$ csvsrc --skip-lines 3 --skip-last 1 card.csv | fgroup 's = sum(Amount)' | fsink
s
22.20

=== a summary above the table
--- bank.csv
Summary,,Amount
Opening,,"1,500.00"

Date,Payee,Amount,Balance
03/02/2025,Grocer,-60.00,"1,440.00"
03/17/2025,Garage,-300.00,"1,140.00"
$ csvsrc bank.csv | fcut Payee Balance | fsink -t jsonl
{"Payee":"Grocer","Balance":1440.00}
{"Payee":"Garage","Balance":1140.00}
! passed over 2 title lines

=== what may be the header is not taken for a title
$ printf 'who,town\nIda,Graz,AT\nOle,Bodø,NO\nUte,Ulm,DE\n' | csvsrc | fsink out.csv
! stdin:2: the row has 3 cells where 2 are expected
? 1
$ printf 'who\nLind, Ida\nBerg, Ole\nRoth, Ute\n' | csvsrc | fsink out.csv
! stdin:2: the row has 2 cells where 1 is expected
? 1
$ printf ',,size\nx,p,big\ny,q,small\nz,r,big\n' | csvsrc | fhead -n 1 | fsink
c1,c2,size
x,p,big
$ printf 'a,b\n1,2\n3,4\n\nx,y,z\n5,6,7\n' | csvsrc | fsink out.csv
! stdin:5: the row has 3 cells
? 1

=== --skip-lines ends the search for titles
$ printf 'tags\nred;big\nblue;small\n' | csvsrc --skip-lines 0 | fsink -t jsonl
{"tags":"red;big"}
{"tags":"blue;small"}

=== a doubtful header gets a note
$ printf '2025-03-02,Baker,-4.20\n2025-03-09,Florist,-18.00\n' | csvsrc | fsink out.csv
! the header looks like a record; if it is one, give --no-header
$ printf 'Sales, March\nitem,n\nnut,1\nbolt,2\n' | csvsrc | fsink out.csv
! the first record, "item,n", looks like a header; if it is one, give --skip-lines
$ printf 'item,n\nnut,1\nitem,n\nbolt,2\n' | csvsrc | fsink out.csv
! the header comes again as a record
$ printf 'land,2023,2024\nAT,1.5,2.5\nNO,3,4\n' | csvsrc | fsink out.csv

=== totals are told from records that start alike
$ printf 'item,n\nnut,1\nTotal (1 item),1\n' | csvsrc | fsink out.csv
! --skip-last 1
$ printf 'shop,n\nBaker,1\nTotal Wine,2\n' | csvsrc | fsink out.csv

=== the row names of R and pandas
$ printf '"","dose","ok"\n"1",1e+05,TRUE\n"2",NA,FALSE\n' | csvsrc | ffilter 'ok == true or dose == null' | fsink -t jsonl
{"c1":1,"dose":1e+05,"ok":"TRUE"}
{"c1":2,"dose":null,"ok":"FALSE"}
$ printf ',n\n0,4.0\n1,\n2,4\n' | csvsrc | fgroup -k n | fsink
n,count
4.0,2
,1

=== rows that turn untidy after the sample
$ { echo k,v; yes a,1 | head -n 300000; printf '\n,\n"a",2\r\n a ,3,\nb 2" wide,4\r"c\nd",5'; } > late.csv
$ csvsrc late.csv | fgroup -k k 's = sum(v)' | fsink -t jsonl
{"k":"a","s":300005}
{"k":"b 2\" wide","s":4}
{"k":"c\nd","s":5}
$ printf '\ne,1,2\n' >> late.csv; csvsrc late.csv | fsink out.csv
! late.csv:300009: the row has 3 cells
? 1

=== each file has its own delimiter, decimal mark and date order
$ printf 'day;cost\n13.02.2025;1.250,50\n01.03.2025;2.000\n' > de.csv
$ printf 'Cost,Day,note\n"1,000.25",2/13/2025,x\n2.000,3/1/2025,y\n' > us.csv
$ csvsrc de.csv us.csv | fgroup -k day 's = sum(cost)' | fsink
day,s
13.02.2025,2250.75
01.03.2025,2002.000
! its fields differ

=== other formats are named
$ echo '{"a":1,"b":2}' | csvsrc | fsink
! this is JSON; jsonsrc reads it
? 1
$ printf '<?xml version="1.0"?>\n<r/>\n' | csvsrc | fsink
! this is XML; xmlsrc reads it
? 1

=== many files are looked at side by side, and still count in their order
$ for n in $(seq 100 160); do printf 'id;Cost\n%s;1,5\n' $n > $n.csv; done; printf 'COST,id,tax\n2.5,130,1\n' > 130.csv
$ csvsrc --threads 4 *.csv | fmap 'Cost = Cost * 2' | fsink | sed -n '1p; 31,33p'
id,Cost,tax
129,3.0,
130,5.0,1
131,3.0,
! 130.csv: its fields differ from those of the files before it
$ for n in 140 141 159; do echo '{"id":1}' > $n.csv; done; csvsrc --threads 4 *.csv | fsink out.csv
! csvsrc: 140.csv:1: this is JSON
? 1
