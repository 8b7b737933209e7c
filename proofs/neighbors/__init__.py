"""Nock and Sebban, An improved bound on the finite-sample risk of the nearest neighbor rule."""
