"""Saved models: their JSON, and the steps that bring an older file up to date."""
