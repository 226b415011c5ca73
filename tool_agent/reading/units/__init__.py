"""Reading units: the catalogue, spellings, compound units, and choosing among a spelling's meanings."""
