"""Last stage: each passage is linked to the definitions and provisions that it rests on."""
