"""The manual, installed as genegui.manual so that Help works offline."""
