"""What a visitor keeps between visits: data sets, taught digits and runs."""
