"""The manual ships in the wheel as `fuzzystudio.manual`, so that Help works offline."""
