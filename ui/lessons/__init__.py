"""The five lessons, one a file. Each uses its tutorial's own set-up, whatever the sidebar says."""
