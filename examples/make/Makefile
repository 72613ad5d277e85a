# fsink replaces its file only when every stage has succeeded, so neither pipefail nor .DELETE_ON_ERROR is needed.

report.md: totals.rec parts.csv
	fjoin -k sku parts.csv < totals.rec | fgroup -k aisle 'total = sum(total)' | fsink $@

totals.rec: orders.csv
	csvsrc $< | fmap 'total = price * qty' | fsink $@
