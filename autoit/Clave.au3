; Clave for AutoIt 3.3.14 or later. Call _Clave_Startup first, with the clave.dll that has as many
; bits as the AutoIt that runs the script.
;
; A function that fails returns 0 and sets @error, to one of $CLAVE_ERROR_* or to -1 if the DLL could
; not be called; _Clave_LastError() then says why. Release each handle that a function returns.
#include-once

Global Const $CLAVE_ERROR_ARGUMENT = 1, $CLAVE_ERROR_FORMULA = 2, $CLAVE_ERROR_DEVICE = 3
Global Const $CLAVE_ERROR_MEMORY = 4, $CLAVE_ERROR_DATA = 5, $CLAVE_ERROR_FILE = 6, $CLAVE_ERROR_KERNEL = 7

Global Const $CLAVE_BOOL = 0, $CLAVE_I8 = 1, $CLAVE_I16 = 2, $CLAVE_I32 = 3, $CLAVE_I64 = 4
Global Const $CLAVE_U8 = 5, $CLAVE_U16 = 6, $CLAVE_U32 = 7, $CLAVE_U64 = 8
Global Const $CLAVE_F16 = 9, $CLAVE_F32 = 10, $CLAVE_F64 = 11, $CLAVE_UNORM8 = 12, $CLAVE_UNORM16 = 13
Global Const $CLAVE_C64 = 14, $CLAVE_C128 = 15

; The bytes of a pixel, in the order of memory. GDI+'s 32-bit ARGB is $CLAVE_PIXEL_BGRA.
Global Const $CLAVE_PIXEL_GRAY = 0, $CLAVE_PIXEL_RGB = 1, $CLAVE_PIXEL_BGR = 2, $CLAVE_PIXEL_RGBX = 3
Global Const $CLAVE_PIXEL_BGRX = 4, $CLAVE_PIXEL_RGBA = 5, $CLAVE_PIXEL_BGRA = 6
Global Const $CLAVE_PIXEL_RGBA_PREMULTIPLIED = 7, $CLAVE_PIXEL_BGRA_PREMULTIPLIED = 8

; What DllStructCreate calls each type, if it has one for it.
Global Const $__CLAVE_ELEMENTS[16] = ["byte", "", "short", "int", "int64", "byte", "ushort", "uint", _
        "uint64", "", "float", "double", "byte", "ushort", "", ""]

Global $__g_hClave = -1, $__g_sClaveError = ""

Func _Clave_Startup($sPath = "clave.dll")
    $__g_hClave = DllOpen($sPath)
    If $__g_hClave = -1 Then
        $__g_sClaveError = "cannot load '" & $sPath & "' as a DLL of " & (@AutoItX64 ? 64 : 32) & " bits"
        Return SetError(-1, 0, 0)
    EndIf
    ; AutoIt unloads its DLLs as it exits, while Clave's threads still run. This reference prevents that.
    DllCall("kernel32.dll", "handle", "LoadLibraryW", "wstr", $sPath)
    Return 1
EndFunc

Func _Clave_LastError()
    Return $__g_sClaveError
EndFunc

; ---- Contexts ------------------------------------------------------------------------------------

; "gpu", "cpu", "host", "all", an index or part of a name. By default Clave chooses.
Func _Clave_ContextCreate($sDevice = "")
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_context_create", _
            "struct*", __Clave_Utf8($sDevice), "ptr*", 0)
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return $aCall[2]
EndFunc

Func _Clave_ContextDeviceName($pContext)
    Local $aCall = DllCall($__g_hClave, "ptr:cdecl", "clave_context_device_name", "ptr", $pContext)
    If __Clave_Missed($aCall) Then Return SetError(@error, 0, 0)
    Return __Clave_Text($aCall[0])
EndFunc

Func _Clave_ContextRelease($pContext)
    DllCall($__g_hClave, "none:cdecl", "clave_context_release", "ptr", $pContext)
EndFunc

; ---- Arrays --------------------------------------------------------------------------------------

; A copy of a DllStruct's elements, row by row. The shape is a length, or an array of lengths.
Func _Clave_ArrayCreate($pContext, $iType, $vShape, $tElements)
    Local $tShape = __Clave_Lengths($vShape), $iRank = IsArray($vShape) ? UBound($vShape) : 1
    Local $aCall = DllCall($__g_hClave, "ulong_ptr:cdecl", "clave_type_size", "int", $iType)
    If __Clave_Missed($aCall) Then Return SetError(@error, 0, 0)
    Local $iBytes = $aCall[0]
    For $i = 1 To $iRank
        $iBytes *= DllStructGetData($tShape, 1, $i)
    Next
    If DllStructGetSize($tElements) < $iBytes Then
        $__g_sClaveError = "the shape needs " & $iBytes & " bytes, but the DllStruct has " & DllStructGetSize($tElements)
        Return SetError($CLAVE_ERROR_ARGUMENT, 0, 0)
    EndIf
    $aCall = DllCall($__g_hClave, "int:cdecl", "clave_array_create", "ptr", $pContext, "int", $iType, _
            "ulong_ptr", $iRank, "struct*", $tShape, "struct*", $tElements, "ptr*", 0)
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return $aCall[6]
EndFunc

; Waits for the elements, and copies them into a DllStruct of exactly their size.
Func _Clave_ArrayRead($pArray, $tElements)
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_array_read", "ptr", $pArray, _
            "struct*", $tElements, "ulong_ptr", DllStructGetSize($tElements))
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return 1
EndFunc

; From an AutoIt array of one dimension. For many elements _Clave_ArrayCreate is far quicker.
Func _Clave_Upload($pContext, Const ByRef $aValues, $iType = $CLAVE_F32)
    If UBound($aValues, 0) <> 1 Then
        $__g_sClaveError = "the values must be an array of one dimension"
        Return SetError($CLAVE_ERROR_ARGUMENT, 0, 0)
    EndIf
    Local $tElements = __Clave_Elements($iType, UBound($aValues))
    If @error Then Return SetError(@error, 0, 0)
    For $i = 1 To UBound($aValues)
        DllStructSetData($tElements, 1, $aValues[$i - 1], $i)
    Next
    Local $pArray = _Clave_ArrayCreate($pContext, $iType, UBound($aValues), $tElements)
    Return SetError(@error, 0, $pArray)
EndFunc

; The elements, row by row, as an AutoIt array of one dimension.
Func _Clave_Download($pArray)
    Local $aSize = DllCall($__g_hClave, "int64:cdecl", "clave_array_size", "ptr", $pArray)
    If __Clave_Missed($aSize) Then Return SetError(@error, 0, 0)
    Local $aType = DllCall($__g_hClave, "int:cdecl", "clave_array_type", "ptr", $pArray)
    Local $tElements = __Clave_Elements($aType[0], $aSize[0])
    If @error Then Return SetError(@error, 0, 0)
    If $aSize[0] > 0 And Not _Clave_ArrayRead($pArray, $tElements) Then Return SetError(@error, 0, 0)
    Local $aValues[$aSize[0]]
    For $i = 1 To $aSize[0]
        $aValues[$i - 1] = DllStructGetData($tElements, 1, $i)
    Next
    Return $aValues
EndFunc

; An AutoIt array of its lengths.
Func _Clave_ArrayShape($pArray)
    Local $aRank = DllCall($__g_hClave, "ulong_ptr:cdecl", "clave_array_rank", "ptr", $pArray)
    If __Clave_Missed($aRank) Then Return SetError(@error, 0, 0)
    Local $aFirst = DllCall($__g_hClave, "ptr:cdecl", "clave_array_shape", "ptr", $pArray)
    Local $aShape[$aRank[0]]
    For $i = 1 To $aRank[0]
        $aShape[$i - 1] = DllStructGetData(DllStructCreate("int64[" & $aRank[0] & "]", $aFirst[0]), 1, $i)
    Next
    Return $aShape
EndFunc

Func _Clave_ArrayRelease($pArray)
    DllCall($__g_hClave, "none:cdecl", "clave_array_release", "ptr", $pArray)
EndFunc

; ---- Formulas ------------------------------------------------------------------------------------

Func _Clave_FormulaCreate($pContext, $sText)
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_formula_create", "ptr", $pContext, _
            "struct*", __Clave_Utf8($sText), "ptr", 0, "ptr*", 0)
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return $aCall[4]
EndFunc

; The value is an array's handle or a number.
Func _Clave_FormulaSet($pFormula, $sName, $vValue)
    Local $aCall, $tName = __Clave_Utf8($sName)
    Switch VarGetType($vValue)
        Case "Ptr"
            $aCall = DllCall($__g_hClave, "int:cdecl", "clave_formula_set_array", "ptr", $pFormula, _
                    "struct*", $tName, "ptr", $vValue)
        Case "Int32", "Int64"
            $aCall = DllCall($__g_hClave, "int:cdecl", "clave_formula_set_integer", "ptr", $pFormula, _
                    "struct*", $tName, "int64", $vValue)
        Case "Double"
            $aCall = DllCall($__g_hClave, "int:cdecl", "clave_formula_set_float", "ptr", $pFormula, _
                    "struct*", $tName, "double", $vValue)
        Case Else
            $__g_sClaveError = "'" & $sName & "' takes an array's handle or a number, not " & VarGetType($vValue)
            Return SetError($CLAVE_ERROR_ARGUMENT, 0, 0)
    EndSwitch
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return 1
EndFunc

; Gives a new array's handle; or for a formula with several results, an AutoIt array of those.
Func _Clave_FormulaRun($pFormula)
    Local $aCount = DllCall($__g_hClave, "ulong_ptr:cdecl", "clave_formula_result_count", "ptr", $pFormula)
    If __Clave_Missed($aCount) Then Return SetError(@error, 0, 0)
    Local $tResults = DllStructCreate("ptr[" & ($aCount[0] + 1) & "]")
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_formula_run", "ptr", $pFormula, _
            "ulong_ptr", $aCount[0], "struct*", $tResults)
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Local $aResults[$aCount[0]]
    For $i = 1 To $aCount[0]
        $aResults[$i - 1] = DllStructGetData($tResults, 1, $i)
    Next
    If $aCount[0] = 1 Then Return $aResults[0]
    Return $aResults
EndFunc

Func _Clave_FormulaRelease($pFormula)
    DllCall($__g_hClave, "none:cdecl", "clave_formula_release", "ptr", $pFormula)
EndFunc

; ---- Kernels of your own -------------------------------------------------------------------------

; From OpenCL C. The name is needed only if the source has several kernels.
Func _Clave_KernelCreate($pContext, $sSource, $sName = "")
    Local $tName = __Clave_Utf8($sName)
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_kernel_create", "ptr", $pContext, _
            "struct*", __Clave_Utf8($sSource), "ptr", $sName == "" ? 0 : DllStructGetPtr($tName), "ptr*", 0)
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return $aCall[4]
EndFunc

; The value is an array's handle or a number.
Func _Clave_KernelSet($pKernel, $sParameter, $vValue)
    Local $aCall, $tName = __Clave_Utf8($sParameter)
    Switch VarGetType($vValue)
        Case "Ptr"
            $aCall = DllCall($__g_hClave, "int:cdecl", "clave_kernel_set_array", "ptr", $pKernel, _
                    "struct*", $tName, "ptr", $vValue)
        Case "Int32", "Int64"
            $aCall = DllCall($__g_hClave, "int:cdecl", "clave_kernel_set_integer", "ptr", $pKernel, _
                    "struct*", $tName, "int64", $vValue)
        Case "Double"
            $aCall = DllCall($__g_hClave, "int:cdecl", "clave_kernel_set_float", "ptr", $pKernel, _
                    "struct*", $tName, "double", $vValue)
        Case Else
            $__g_sClaveError = "'" & $sParameter & "' takes an array's handle or a number, not " & VarGetType($vValue)
            Return SetError($CLAVE_ERROR_ARGUMENT, 0, 0)
    EndSwitch
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return 1
EndFunc

; The work-items, as a number or an array of up to three. Until this is called, they follow the first array.
Func _Clave_KernelSetRange($pKernel, $vSizes)
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_kernel_set_range", "ptr", $pKernel, _
            "ulong_ptr", IsArray($vSizes) ? UBound($vSizes) : 1, "struct*", __Clave_Lengths($vSizes))
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return 1
EndFunc

Func _Clave_KernelSetGroup($pKernel, $vSizes)
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_kernel_set_group", "ptr", $pKernel, _
            "ulong_ptr", IsArray($vSizes) ? UBound($vSizes) : 1, "struct*", __Clave_Lengths($vSizes))
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return 1
EndFunc

; Launches it, and waits.
Func _Clave_KernelRun($pKernel)
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_kernel_run", "ptr", $pKernel)
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return 1
EndFunc

Func _Clave_KernelRelease($pKernel)
    DllCall($__g_hClave, "none:cdecl", "clave_kernel_release", "ptr", $pKernel)
EndFunc

; ---- Pictures, which are arrays of height x width x channels -------------------------------------

Func _Clave_ImageRead($pContext, $sPath)
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_image_read", "ptr", $pContext, _
            "struct*", __Clave_Utf8($sPath), "ptr*", 0)
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return $aCall[3]
EndFunc

; In the format of the path's extension. The quality is from 1 to 100, or 0 for 90.
Func _Clave_ImageWrite($pImage, $sPath, $iQuality = 0)
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_image_write", "ptr", $pImage, _
            "struct*", __Clave_Utf8($sPath), "int", $iQuality)
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return 1
EndFunc

; The last four are the fields of what _GDIPlus_BitmapLockBits gives.
Func _Clave_ImageFromPixels($pContext, $iFormat, $iWidth, $iHeight, $iStride, $pScan0)
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_image_from_pixels", "ptr", $pContext, _
            "int", $iFormat, "int64", $iWidth, "int64", $iHeight, "int64", $iStride, "ptr", $pScan0, "ptr*", 0)
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return $aCall[7]
EndFunc

Func _Clave_ImageReadPixels($pImage, $iFormat, $iWidth, $iHeight, $iStride, $pScan0)
    Local $aCall = DllCall($__g_hClave, "int:cdecl", "clave_image_read_pixels", "ptr", $pImage, _
            "int", $iFormat, "int64", $iWidth, "int64", $iHeight, "int64", $iStride, "ptr", $pScan0)
    If __Clave_Failed($aCall) Then Return SetError(@error, 0, 0)
    Return 1
EndFunc

; ---- Internal ------------------------------------------------------------------------------------

; These two take what DllCall gave, and set @error when they return True.
Func __Clave_Missed(Const ByRef $aCall)
    If IsArray($aCall) Then Return False
    $__g_sClaveError = "clave.dll could not be called; has _Clave_Startup succeeded?"
    Return SetError(-1, 0, True)
EndFunc

Func __Clave_Failed(Const ByRef $aCall)
    If __Clave_Missed($aCall) Then Return SetError(@error, 0, True)
    If $aCall[0] = 0 Then Return False
    Local $aMessage = DllCall($__g_hClave, "ptr:cdecl", "clave_last_error")
    $__g_sClaveError = __Clave_Text($aMessage[0])
    Return SetError($aCall[0], 0, True)
EndFunc

; DllCall's "str" is in the system's code page, and Clave's text in UTF-8, which is encoding 4.
Func __Clave_Utf8($sText)
    Local $dBytes = StringToBinary($sText, 4)
    Local $tText = DllStructCreate("byte[" & (BinaryLen($dBytes) + 1) & "]")
    If BinaryLen($dBytes) > 0 Then DllStructSetData($tText, 1, $dBytes)
    Return $tText
EndFunc

Func __Clave_Text($pText)
    Local $aLength = DllCall("kernel32.dll", "int", "lstrlenA", "ptr", $pText)
    If $aLength[0] = 0 Then Return ""
    Return BinaryToString(DllStructGetData(DllStructCreate("byte[" & $aLength[0] & "]", $pText), 1), 4)
EndFunc

Func __Clave_Lengths($vLengths)
    Local $tLengths = DllStructCreate("int64[" & (UBound($vLengths) + 1) & "]")
    If Not IsArray($vLengths) Then DllStructSetData($tLengths, 1, $vLengths, 1)
    For $i = 1 To UBound($vLengths)
        DllStructSetData($tLengths, 1, $vLengths[$i - 1], $i)
    Next
    Return $tLengths
EndFunc

; A DllStruct cannot be empty.
Func __Clave_Elements($iType, $iCount)
    If $iType < 0 Or $iType >= UBound($__CLAVE_ELEMENTS) Or $__CLAVE_ELEMENTS[$iType] == "" Then
        $__g_sClaveError = "AutoIt has no type for elements of type " & $iType & "; cast them in the formula"
        Return SetError($CLAVE_ERROR_ARGUMENT, 0, 0)
    EndIf
    Local $tElements = DllStructCreate($__CLAVE_ELEMENTS[$iType] & "[" & ($iCount > 0 ? $iCount : 1) & "]")
    If Not @error Then Return $tElements
    $__g_sClaveError = "there is no memory for " & $iCount & " elements"
    Return SetError($CLAVE_ERROR_MEMORY, 0, 0)
EndFunc
