=== attributes and children are fields, repeats are lists, deeper elements are objects
--- a.xml
<?xml version="1.0"?>
<!-- a <comment> -->
<books count="2">
  <book id="007" note='a > b'>
    <title>Tea &amp; <![CDATA[<toast>]]> &#233;</title>
    <price>9.50</price>
    <by>Ann</by>
    <shelf><row>2</row><bay/></shelf>
    <by>Bo</by>
  </book>
  <?print <book> ?>
  <book id="8"><title/><price>12</price><by>Cy</by></book>
</books>
$ xmlsrc a.xml | fsink
{"id":"007","note":"a > b","title":"Tea & <toast> é","price":9.50,"by":["Ann","Bo"],"shelf":{"row":"2","bay":null}}
{"id":"8","title":null,"price":12,"by":"Cy"}
$ xmlsrc --list by,row --text price --file-field file a.xml | fcut price by shelf file | fsink
{"price":"9.50","by":["Ann","Bo"],"shelf":{"row":["2"],"bay":null},"file":"a.xml"}
{"price":"12","by":["Cy"],"file":"a.xml"}
$ xmlsrc a.xml | fmap 'x = title * 2' | fsink out.csv
! fmap: a.xml:4:
? 1

=== nothing in a record is dropped
$ echo '<r><i id="1"><id>2</id><cost unit="EUR">5</cost><p>a <b>big</b> cat</p><q value="x">y</q>own</i></r>' | xmlsrc | fsink
{"@id":1,"id":2,"cost":{"unit":"EUR","value":"5"},"p":{"value":"a cat","b":"big"},"q":{"@value":"x","#text":"y"},"i":"own"}
$ echo '<r><name>Ann</name><name lang="de">Bo</name><name/></r>' | xmlsrc | fsink
{"name":"Ann"}
{"lang":"de","name":"Bo"}
{}
$ echo '<r>stray<head n="1"/><row n="2"/></r>' | xmlsrc | fsink
{"n":1}
{"n":2}
! both <head> and <row> are taken as records
! the root has text of its own

=== prefixes go, unless they tell two fields apart
$ echo '<f:r xmlns:f="urn:f"><f:i xmlns="urn:g" f:n="1"><f:a>x</f:a><link>y</link><f:link>z</f:link></f:i></f:r>' | xmlsrc --record i | fsink
{"n":1,"a":"x","link":"y","f:link":"z"}
$ echo '<r xmlns:i="urn:i"><o><a i:nil="true"/></o></r>' | xmlsrc | fsink
{"a":null}

=== layout is no part of a value
$ printf '<r>\r\n <i>\r\n  <a>\r\n   x y\r\n  </a>\r\n  <b> z </b><c>\r\n</c><d xml:space="preserve">\r\nk</d></i></r>' | xmlsrc | fsink
{"a":"x y","b":" z ","c":null,"d":"\nk"}

=== --record finds elements at any depth
--- a.xml
<feed><about>x</about><day><item n="1"><item n="2"/></item></day><item n="3"/></feed>
$ xmlsrc --record item a.xml | fsink
{"n":1,"item":{"n":"2"}}
{"n":3}
$ xmlsrc --record feed a.xml | fcut about | fsink
{"about":"x"}
$ xmlsrc --record itme a.xml > out
! no element is named "itme"; did you mean "item"?
? 2
$ echo '<feed/>' | xmlsrc --record item | fsink -t json
[]

=== a name for --list or --text must be in some record, however late
$ { echo '<r>'; yes '<i id="1"/>' | head -n 200000; echo '<i zip="2"><tag>a</tag></i></r>'; } > a.xml; echo '<r/>' > none.xml
$ xmlsrc --list tag --text ZIP --threads 4 a.xml none.xml | ftail -n 1 | fsink
{"zip":"2","tag":["a"]}
$ xmlsrc --text zipp a.xml | fsink out.csv; test ! -e out.csv
! xmlsrc: no field is named "zipp"; did you mean "zip"?
$ xmlsrc --list tags a.xml | ftail -n 1 | fcut tag | fsink
{"tag":"a"}
! note: --list: no record has an element named "tags"; did you mean "tag"?
$ xmlsrc --list tag --text zip none.xml | fsink

=== numbers and dates are sampled
$ echo '<r><i d="31/01/2024" v="1.234,5"/><i d="02/03/2024" v="1,250"/></r>' | xmlsrc | fmap 'd = month(d)' 'v = v * 2' | fsink
{"d":1,"v":2469.0}
{"d":3,"v":2.500}

=== encodings and archives
$ doc() { printf '<?xml version="1.0" encoding="%s"?>\n<r><i>€é</i></r>\n' "$1" | iconv -f utf-8 -t "$2"; }; doc windows-1252 cp1252 | gzip > a; doc UTF-16 utf-16 | zstd > b; doc utf-16 utf-8 > c; { printf '\xef\xbb\xbf'; doc latin1 utf-8; } > d; doc UTF-8 cp1252 > e; doc martian utf-8 > f
$ xmlsrc a b c d | fsink | uniq -c
      4 {"i":"€é"}
$ xmlsrc --encoding cp1252 e | fsink
{"i":"€é"}
$ xmlsrc e | fsink
! xmlsrc: e:2:
! is not UTF-8
? 1
$ xmlsrc f | fsink
! the declared encoding "martian" is unknown
? 1

=== many blocks, with entities and wrappers that span them
$ { echo '<!DOCTYPE r [<!ENTITY co "A>B"> <!-- it'"'"'s --> ]><r><g>'; seq 60000 | sed 's|.*|<i n="&"><c>\&co;</c><!-- </i> --></i>|; 0~7000s|$|</g><g>|'; echo '</g></r>'; } > a.xml
$ xmlsrc --record i --threads 4 a.xml | fsink -t csv --no-header | cmp - <(seq 60000 | sed 's/$/,A>B/')
$ sed '50001s/&co;/R\&D/' a.xml > b.xml; xmlsrc --record i b.xml | fsink out.csv
! xmlsrc: b.xml:50001: invalid XML at "R&D
? 1
$ head -n 40000 a.xml | xmlsrc --record i | fsink out.csv; test ! -e out.csv
! stdin:40000: the XML ends before its root element does

=== a malformed record can be set aside
--- a.xml
<r>
<i><a>1</a></i>
<i><a>x & y</a></i>
<i a="&nbsp;"/>
<i><a>1 < 2</a></i>
<i><a>5</a></i>
</r>
$ xmlsrc --rejects bad.jsonl a.xml | fsink
{"a":1}
{"a":5}
! skipped 3
$ jq -c '[.class, .line, .record]' bad.jsonl
["parse",3,"<i><a>x & y</a></i>"]
["parse",4,"<i a=\"&nbsp;\"/>"]
["parse",5,"<i><a>1 < 2</a></i>"]

=== and so can a long one
$ { echo '<r><i>R&D'; yes '<p>some text</p>' | head -n 300000; echo '</i><i>good</i></r>'; } > a.xml; xmlsrc --skip-limit 1 a.xml | fsink
{"i":"good"}
! skipped 1

=== a malformed document cannot
$ printf '<r>\n<i><br></i>\n<i/></r>' | xmlsrc --skip-limit 9 | fsink
! stdin:2: invalid XML at
! mismatched tag
? 1
$ { printf '<r>\n<i><br></i>\n'; yes '<i/>'; } 2> /dev/null | xmlsrc | fsink
! stdin:2: invalid XML at
? 1
$ echo '<r><i/></r><r/>' | xmlsrc | fsink out.csv
! follows the root element
? 1
$ xmlsrc < /dev/null | fsink -t json
! stdin:1: there is no root element
? 1
$ printf 'a,b\n1,2\n' | xmlsrc | fsink
! stdin:1: this is not XML
? 1

=== other files are never read
$ echo secret > s.txt; echo '<!ENTITY e "secret">' > s.dtd
$ echo '<!DOCTYPE r [<!ENTITY e SYSTEM "s.txt">]><r><i>&e;</i></r>' | xmlsrc | fsink
! has an external entity
? 1
$ echo '<!DOCTYPE r SYSTEM "s.dtd"><r><i a="&e;"/></r>' | xmlsrc | fsink
! an entity that the file does not declare
? 1
$ echo '<!DOCTYPE r SYSTEM "s.dtd"><r><i a="b"/></r>' | xmlsrc | fsink
{"a":"b"}

=== input past the limits is refused
$ { echo '<!DOCTYPE r [<!ENTITY e0 "hahahahahahahahahaha">'; for i in $(seq 40); do echo "<!ENTITY e$i '&e$((i-1));&e$((i-1));'>"; done; echo ']><r><i>&e40;</i></r>'; } | xmlsrc --skip-limit 5 | fsink
! entity bomb
? 1
$ { printf '<!DOCTYPE r [<!ATTLIST i a CDATA "%0100000d">]><r>' 0; printf '<i/>%.0s' $(seq 5000); echo '</r>'; } | xmlsrc | fsink /dev/null
! grow over 100 times
? 1
$ yes '<a>' 2> /dev/null | xmlsrc | fsink
! stdin:1001: elements are nested over 1000 deep
? 1
