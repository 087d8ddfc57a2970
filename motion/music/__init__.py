"""Music: its sound, beats, bars, sections and energy."""
