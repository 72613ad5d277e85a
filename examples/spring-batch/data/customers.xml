<customers>
  <customer id="1"><name>North Mill</name><credit>1000.00</credit></customer>
  <customer id="2"><name>South Forge</name><credit>2500.50</credit></customer>
  <customer id="3"><name>East Dock</name><credit>300.00</credit></customer>
</customers>
