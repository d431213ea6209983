"""What is done after every edit, so that nothing else changes its meaning or falls behind."""
