"""Menus, panels and dialogs, in ImGui."""
