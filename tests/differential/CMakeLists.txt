# Random calls beside a serial reference.
