"""What every simulation stands on: the Model, its parameters, its state and its picture."""
