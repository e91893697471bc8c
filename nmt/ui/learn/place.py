"""Where a visitor is in the lesson."""

from dataclasses import dataclass

LAST = 10**6


@dataclass
class Place:
    screen: int = 0
    step: int = 0
    steps: int = 1

    def among(self, steps: int) -> int:
        """A screen says how many steps it has, and is told which one to draw."""
        self.steps, self.step = steps, min(self.step, steps - 1)
        return self.step

    def go(self, screen: int, step: int = 0) -> None:
        self.screen, self.step, self.steps = screen, step, 1

    def turn(self, by: int, screens: int) -> None:
        """Move by so many steps, but no further than onto the neighbouring screen."""
        step = min(self.step, self.steps - 1) + by
        if step >= self.steps and self.screen + 1 < screens:
            self.go(self.screen + 1)
        elif step < 0 and self.screen:
            self.go(self.screen - 1, LAST)
        elif by:
            self.step = min(max(step, 0), self.steps - 1)
