"""What each kind of check means. A kind judges a subject, and knows neither gates nor records."""
