"""From a file to a frame of throws. It knows no solver."""
