/** The types of the API's replies, as docs/api.md describes them. Lists of two are by side. */

/**
 * @typedef {object} Square
 * @property {string} name
 * @property {number} x
 * @property {number} y
 * @property {number} [width]
 * @property {number} [height]
 * @property {string[]} [between] for a wall's place, the squares on either side
 *
 * @typedef {object} Layout
 * @property {string} style
 * @property {number} width
 * @property {number} height
 * @property {string[]} columns
 * @property {string[]} rows
 * @property {Square[]} squares
 * @property {string[][]} links
 * @property {{text: string, x: number, y: number}[]} captions
 * @property {string[]} colours
 * @property {number} blocks
 * @property {(number | null)[]} edges
 * @property {{side: number?, kind: string}[]} brushes
 * @property {number} [quarters] the turns that the page has given it
 * @property {Layout} [upright] as it was before them
 *
 * @typedef {{move: string, path: string[], from: string?, to: string?, takes: string?}} Legal
 * @typedef {Legal & {side: number?, flips: string[], pass: boolean}} Played
 *
 * @typedef {object} Placement
 * @property {string} owners
 * @property {Record<string, string>} kinds
 * @property {Record<string, number>} counts
 * @property {number?} throw for a die that has no count
 *
 * @typedef {object} Surroundings
 * @property {string} claimed
 * @property {string?} text
 * @property {number[]?} score
 * @property {number[]?} hands
 * @property {number[]?} dice
 * @typedef {Placement & Surroundings} Position
 *
 * @typedef {Position & Moment} Frame
 * @typedef {object} Moment
 * @property {number} ply
 * @property {number?} turn
 * @property {string} position
 * @property {Legal[]} legal
 * @property {Played?} last
 * @property {string[][]} lines
 * @property {{winner: number?, text: string}?} outcome
 */

/**
 * @typedef {object} Seat
 * @property {string} player
 * @property {string} name
 * @property {boolean} human
 * @property {boolean} mine
 * @property {boolean} open
 * @property {boolean} left
 * @property {boolean} uses_clock
 *
 * @typedef {object} Proposal
 * @property {"goto" | "reset" | "reopen" | "draw"} kind
 * @property {number} number
 * @property {number?} side
 * @property {boolean} mine
 * @typedef {Proposal & {ply: number, moves: string[], frame: Frame}} Takeback
 *
 * @typedef {object} Result
 * @property {number?} winner
 * @property {string} text
 * @property {number} ply
 * @property {number?} line among the variations, unless it is the line in play
 * @property {boolean} can_take_back
 *
 * @typedef {object} Game
 * @property {string} id
 * @property {string} game
 * @property {string} title
 * @property {string[]} sides
 * @property {Layout} layout
 * @property {number} version
 * @property {number} step
 * @property {Seat[]} seats
 * @property {string?} invite
 * @property {boolean} can_control
 * @property {{move: string, side: number?}[]} moves
 * @property {number} ply
 * @property {Frame} frame
 * @property {{ply: number, moves: string[]}[]} variations
 * @property {Record<string, string>} comments
 * @property {string?} opening its name
 * @property {Record<string, string>} tags
 * @property {number} think_seconds
 * @property {number} pace_seconds
 * @property {boolean} paused
 * @property {boolean} thinking
 * @property {string?} preparing
 * @property {string?} problem why the game cannot go on
 * @property {string?} rematch
 * @property {Result?} result
 * @property {Takeback?} takeback a request to go back
 * @property {Proposal?} draw
 * @property {Proposal?} declined
 * @property {{remaining: number[], running: number?}?} clock
 * @property {number} [receivedAt] by `performance.now`, which the page adds
 * @property {{before: number, after: number}?} rating
 *
 * @typedef {object} Summary
 * @property {string} id
 * @property {string} game
 * @property {string} title
 * @property {string[]} names
 * @property {number} plies
 * @property {string?} outcome
 * @property {boolean} my_turn
 * @property {number} updated
 */

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} title
 * @property {string} family
 * @property {string} rules
 * @property {string[]} sides
 * @property {number} players
 * @property {string} page
 * @property {{prefix: string, most: number}?} sizes
 * @property {{layout: Layout, position: Position}?} cover for a game of the user's own
 *
 * @typedef {object} Extras
 * @property {Layout} layout
 * @property {Frame} frame
 * @property {{player: string, name: string, rating: number?}[]} levels
 * @property {number} top_rating
 * @property {{rating: number, level: number, games: number}?} adaptive
 * @property {{player: string, name: string}[]} more
 * @property {{name: string, suffix: string}[]} formats
 * @property {boolean} trained whether the game plays with weights from `train`
 * @property {boolean} can_set_up
 * @property {string[]} openings
 * @typedef {Entry & Extras} Details
 *
 * @typedef {object} Limits
 * @property {number[]} think_seconds
 * @property {number[]} pace_seconds
 * @property {number} upload_bytes
 * @property {number} name_characters
 * @property {number} tree_depth
 *
 * @typedef {{games: Entry[], limits: Limits}} Catalog
 */

/**
 * @typedef {{move: string, text: string, short: string, chance: number, line: string[]}} Scored
 * @typedef {{ply: number, depth: number, nodes: number, seconds: number, moves: Scored[]}} Analysis
 *
 * @typedef {object} Note
 * @property {number} ply
 * @property {number} side
 * @property {string} move
 * @property {number} value
 * @property {string} best
 * @property {number} best_value
 * @property {string[]} line
 * @property {number} loss
 * @property {boolean} exact
 * @property {number} depth
 * @property {boolean} forced
 * @property {number} chance
 * @property {number} best_chance
 * @property {string?} verdict
 *
 * @typedef {object} Review
 * @property {(number | null)[]} accuracy
 * @property {Record<string, number>[]} verdicts
 * @property {number[]} turning_points
 * @property {Note[]} moves
 *
 * @typedef {object} TreeNode
 * @property {string} move
 * @property {"MAX" | "MIN" | "CHANCE" | "LEAF"} kind
 * @property {string} score
 * @property {string} label
 * @property {boolean} cut
 * @property {string[][]} windows
 * @property {TreeNode[]} children
 *
 * @typedef {{nodes: number, leaves: number}} Count
 * @typedef {{summary: string, minimax: Count, alphabeta: Count, root: TreeNode}} Tree
 */

/** @typedef {{state: "ready" | "offline" | "loading", message?: string, progress?: number}} Status */

export {};
