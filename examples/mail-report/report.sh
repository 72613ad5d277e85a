#!/bin/sh
# usage: report.sh SMTP_URL RECIPIENT
export smtp="$1" recipient="$2"
# shellcheck disable=SC2016 # frun expands the names, and never splits them.
exec frun 'linesrc north.txt south.txt | fsort line | fgzip |
    mailsink --smtp $smtp --from reports@example.com --to $recipient --subject "Orders by town" --attach towns.txt.gz'
