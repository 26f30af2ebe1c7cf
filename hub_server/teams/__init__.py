"""An organisation's reviews and inventory, and the exposure query for incidents."""
