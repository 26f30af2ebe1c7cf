"""Publishing skills, and acting on published ones."""
