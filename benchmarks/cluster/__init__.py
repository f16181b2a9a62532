"""What each role of a site with several processes costs."""
