# call 'note.gp' (TEXT)
# Writes a finding after the last curve's name. An empty text, as finding() gives for a constant that
# no run has, writes nothing.

if (ARG1 ne "" && rows_of(curve_count) > 0) { curve_notes[curve_count] = curve_notes[curve_count] . ARG1 . "\n" }
