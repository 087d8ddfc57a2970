"""What fills a lesson: its activities, drills, revision and combination, and the minutes of each."""
