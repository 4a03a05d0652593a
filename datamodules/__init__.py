"""One LightningDataModule for each data set."""
