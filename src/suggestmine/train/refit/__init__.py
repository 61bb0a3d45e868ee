"""Learn from a few corrections by refitting a pack's last layers: one pass of the encoder, and no
torch."""
