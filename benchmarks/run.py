"""Prints the tables of docs/performance.md. It generates all that it measures."""

import argparse

import checking
import explaining
import generating
import reviewing

TABLES = {
    "check": checking.print_table,
    "generated": generating.print_table,
    "diff": reviewing.print_table,
    "explain": explaining.print_table,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", action="append", choices=TABLES, help="print only this one")
    for name in parser.parse_args().table or TABLES:
        TABLES[name]()
        print()


if __name__ == "__main__":
    main()
