"""The program on the tracker's computer that feeds a live recording. It needs no database."""
