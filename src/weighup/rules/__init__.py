"""The rules of each job, as pure functions. No job's rules import another's."""
