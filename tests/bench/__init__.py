"""Times Sluice against its peers on the same work. README.md gives the method."""
