"""`python -m gammond`."""

from gammond.cli import main

if __name__ == "__main__":
    main()
