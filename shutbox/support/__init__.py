"""What every other part uses: checks, limits, progress, files, results, and numbers in words."""
