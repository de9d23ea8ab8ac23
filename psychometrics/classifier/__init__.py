"""What the methods that predict a diagnosis share: sample, floors, results and review."""
