/* A formula's text as names, numbers and symbols. */
#pragma once

#include "platform/base/common.h"

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_SYMBOL } TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    int length;    /* in bytes */
    double number; /* without its π */
    bool has_pi;   /* as pi and 2pi have */
} Token;

/* The first token of a text, after any spaces. */
Token token_at(const char *text);
Token token_after(Token token);
bool token_is(Token token, const char *text);
