#!/usr/bin/env python3
from portal.cli import main

if __name__ == "__main__":
    main()
