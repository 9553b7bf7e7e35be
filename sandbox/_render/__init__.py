"""Draw passes. They show the core's verdicts, and never decide one."""
