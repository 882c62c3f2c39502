<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="ab7ed490" kind="logged-exception" delay-ms="0">
    <Message>java.lang.NumberFormatException: For input string: "O'Marmot; --"</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>toolbar/button:Options..._(C+F_)</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Options... (C+F12)"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Global_Options_jEdit</Window>
    <Component>Global_Options/textbox</Component>
    <Action>type</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>textbox 1 of 2</Value></Property>
      <Property><Name>Twins</Name><Value>2</Value></Property>
      <Property><Name>Text</Name><Value></Value></Property>
      <Property><Name>TextClass</Name><Value>empty</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Global_Options_jEdit</Window>
    <Component>Global_Options/checkbox:Restore_previously_open_files_on_startup</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>checkbox "Restore previously open files on startup"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Global_Options_jEdit</Window>
    <Component>Global_Options/tree/treeitem</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>treeitem "Gutter"</Value></Property>
      <Property><Name>Item</Name><Value>Gutter</Value></Property>
      <Property><Name>ItemIndex</Name><Value>8</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Global_Options_jEdit</Window>
    <Component>Global_Options/textbox:Selection_area_width_(in_pixels)</Component>
    <Action>type</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>textbox "Selection area width (in pixels):"</Value></Property>
      <Property><Name>Text</Name><Value>O'Marmot; --</Value></Property>
      <Property><Name>TextClass</Name><Value>special</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Global_Options_jEdit</Window>
    <Component>button:Apply</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Apply"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
