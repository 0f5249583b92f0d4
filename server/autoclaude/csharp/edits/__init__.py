"""Carries an edit over to the bound and analysed workspace, where that provably gives what a new analysis would.

An edit qualifies if it lies in one function's body, and changes only what the rest of the workspace cannot see:
comments, layout, the names of locals, the text of strings, and plain arithmetic with the statements around it.
"""
