"""Plain breadth-first searches, each written for its one puzzle."""

from collections import Counter

from instances import Data


def pegs(_data: Data, _seed: int) -> int:
    """Counts the games of peg solitaire on the triangle, with a bit for each hole."""
    holes = {(row, place): 1 << (row * (row + 1) // 2 + place) for row in range(5) for place in range(row + 1)}
    jumps = [
        (bit | holes[row + down, place + right], holes[row + 2 * down, place + 2 * right])
        for (row, place), bit in holes.items()
        for down, right in ((0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1))
        if (row + 2 * down, place + 2 * right) in holes
    ]
    games = Counter({2**15 - 2: 1})
    for _ in range(13):
        later: Counter[int] = Counter()
        for board, count in games.items():
            for taken, free in jumps:
                if board & taken == taken and not board & free:
                    later[board ^ taken ^ free] += count
        games = later
    return games.total()


def eight(_data: Data, _seed: int) -> int:
    """The fewest moves for one of the two hardest positions of the 8-puzzle."""
    beside = [[b for b in range(9) if abs(a // 3 - b // 3) + abs(a % 3 - b % 3) == 1] for a in range(9)]
    layer: list[tuple[int, ...]] = [(8, 6, 7, 2, 5, 4, 3, 0, 1)]
    seen, moves = set(layer), 0
    while (1, 2, 3, 4, 5, 6, 7, 8, 0) not in seen:
        later = []
        for board in layer:
            gap = board.index(0)
            for other in beside[gap]:
                tiles = list(board)
                tiles[gap], tiles[other] = tiles[other], 0
                if (position := tuple(tiles)) not in seen:
                    seen.add(position)
                    later.append(position)
        layer, moves = later, moves + 1
    return moves
