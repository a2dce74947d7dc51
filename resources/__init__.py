"""Files that ship with the app, installed as genegui.resources."""
