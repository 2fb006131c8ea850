# What happens when the system around the library misbehaves.
