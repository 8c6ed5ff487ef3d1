"""`hearthroll play`: the real bot in a browser, on a simulated Discord."""
